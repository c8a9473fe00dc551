"""Who plays: cards, names, bars, and the identities that tax and cash paperwork needs."""
