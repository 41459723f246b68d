"""The PHH format: its files, fields and notation. `hands.phh_reader` is the way in."""
