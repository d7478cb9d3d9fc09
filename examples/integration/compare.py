"""Compares a kernel with NumPy.

    fractile c++ -O2 -shared multiply.asc -o libmultiply.so
    python3 compare.py ./libmultiply.so
"""

import ctypes
import sys

import numpy
from numpy.ctypeslib import ndpointer

multiply = ctypes.CDLL(sys.argv[1]).Multiply
halves = ndpointer(numpy.float16, flags="C")
multiply.argtypes = [ndpointer(numpy.float32, flags="C"), halves, halves, ctypes.c_int, ctypes.c_int, ctypes.c_int]
multiply.restype = ctypes.c_bool

random = numpy.random.default_rng(1)
for m, n, k in [(16, 16, 16), (100, 37, 75), (128, 128, 128)]:
    a = random.standard_normal((m, k)).astype(numpy.float16)
    b = random.standard_normal((k, n)).astype(numpy.float16)
    c = numpy.empty((m, n), numpy.float32)
    if not multiply(c, a, b, m, n, k):
        sys.exit(f"the kernel refused {m} x {n} x {k}")
    numpy.testing.assert_allclose(c, a.astype(numpy.float64) @ b.astype(numpy.float64), atol=1e-4)
print("PASS")
