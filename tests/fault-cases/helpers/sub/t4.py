from helper import f

from pokerbeliefs.probes.targets import Target, postflop

t = Target(label=lambda d, s: f(d), applies=postflop, classes=("no", "yes"))
