"""What a person gives a run beside text: typed fields and files."""
