"""What a participant does, as a pure state machine."""
