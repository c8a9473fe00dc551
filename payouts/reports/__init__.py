"""The reports. Each makes one `Sheet` of rows, which its page and every export then show."""
