"""The administrator's pages: staff, tables and the property, with a log of who changed what."""
