"""How players choose: the interface, the default agents, and policies fitted to real hands."""
