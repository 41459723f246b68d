"""Files of hands as people have them: PHH, card rooms' text and ACPC logs, packed or not."""
