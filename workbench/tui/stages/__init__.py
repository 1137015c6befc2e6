"""What fills the screen before a run is open."""
