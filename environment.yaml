# For sites that use conda, in a clone:
#
#     conda env create --file environment.yaml && conda activate success-rates
#
# Conda provides Python. The packages are the pinned ones that `make install` takes.
name: success-rates
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.13
  - pip
  - pip:
      - --constraint requirements.txt
      - --editable .
