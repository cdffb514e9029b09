"""The paper's Tables 1 to 4 and Figures 1 to 11."""
