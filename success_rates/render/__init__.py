"""Tables, plots and pages, for any study."""
