import subprocess
import sys

from figures.workflow.code_inputs import page_inputs

JOB = "figures.report.page"


def test_the_reports_inputs_hold_every_module_of_the_library_that_it_loads():
    listing = (
        f"import sys, {JOB}\n"
        "for name, module in sys.modules.items():\n"
        "    if name.startswith('success_rates') and not hasattr(module, '__path__'):\n"
        "        print(module.__file__)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", listing], text=True).splitlines()
    assert any("render" in file for file in loaded)
    assert set(loaded) <= set(page_inputs(JOB))
