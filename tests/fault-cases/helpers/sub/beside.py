def f(d):
    return d["street"] == 1
