"""What every app stands on: settings, staff and sign-in, locks and jobs."""
