"""A recorded session, played back."""
