FORMATS = {}


def planted(make):
    FORMATS[make.__name__] = make
    return make


def numbered(name, command):
    return [(f"{name}-1", f"ls {name}"), (f"{name}-2", command)]
