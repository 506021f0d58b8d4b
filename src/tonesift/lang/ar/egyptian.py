"""The Egyptian stemmer."""

from tonesift.lang.ar.light import Light


class Egyptian(Light):
    learns = True
