"""Files of rounds: paper slips typed into a spreadsheet, and exports."""
