"""Do the probes find beliefs that are known to be there?"""
