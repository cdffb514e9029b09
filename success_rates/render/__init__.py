"""Tables, plots and pages, for anyone's runs."""
