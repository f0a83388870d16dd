#!/usr/bin/env python3
"""Fits the library's polynomials, and writes Polynomials.h beside this file. Needs mpmath."""

import subprocess
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Callable

import mpmath as mp  # type: ignore

mp.mp.prec = 200
Real = Any
Function = Callable[[Real], Real]
GRID = 500
LN2 = mp.log(2)


@dataclass
class Fit:
    name: str
    meaning: str
    target: Function
    # Turns an error in P into the relative error of the function that it serves.
    weight: Function
    low: Real
    high: Real
    terms: int
    # Where the rounded coefficients must leave no error.
    anchor: Real = None


def peaks(errors: list[Real], count: int) -> list[int]:
    """The places of `count` largest errors with alternating signs."""
    found: list[int] = []
    for i, error in enumerate(errors):
        if not found or error * errors[found[-1]] < 0:
            found.append(i)
        elif abs(error) > abs(errors[found[-1]]):
            found[-1] = i
    while len(found) > count:
        found.pop(0 if abs(errors[found[0]]) < abs(errors[found[-1]]) else -1)
    return found


def remez(fit: Fit) -> tuple[list[Real], Real]:
    """The minimax coefficients, lowest first, and their error."""
    middle, radius = (fit.low + fit.high) / 2, (fit.high - fit.low) / 2
    xs = [middle - radius * mp.cos(mp.pi * (i + 0.5) / GRID) for i in range(GRID)]
    ys, weights = [fit.target(x) for x in xs], [abs(fit.weight(x)) for x in xs]
    reference = [(2 * i + 1) * GRID // (2 * fit.terms + 2) for i in range(fit.terms + 1)]
    while True:
        rows = [[xs[at] ** k for k in range(fit.terms)] + [(-1) ** i / weights[at]]
                for i, at in enumerate(reference)]
        *coefficients, _ = mp.lu_solve(rows, [ys[at] for at in reference])
        errors = [(mp.polyval(coefficients[::-1], x) - y) * w for x, y, w in zip(xs, ys, weights)]
        reference, previous = peaks(errors, fit.terms + 1), reference
        if reference == previous:
            return coefficients, mp.norm(errors, mp.inf)


def power_fit(name: str, base: Real, terms: int) -> Fit:
    limit = 1.002 * LN2 / 2 / mp.log(base)
    return Fit(name, f"{name}(r) = 1 + r P(r)", lambda r: (base**r - 1) / r,
               lambda r: (abs(r) + limit / 50) / base**r, -limit, limit, terms)


def odd_fit(name: str, function: Function, limit: Real, terms: int, label: str = "") -> Fit:
    def ratio(z: Real) -> Real:
        return function(mp.sqrt(z)) / mp.sqrt(z)
    return Fit(name, f"{label or name}(r) = r + r^3 P(r^2)", lambda z: (ratio(z) - 1) / z,
               lambda z: z / ratio(z), 0, limit**2, terms)


def scaled_erfc(t: Real) -> Real:
    x = 3 * (1 + t) / (1 - t)
    return mp.erfc(x) * mp.exp(x * x) * (x + 3)


def fits(double: bool) -> list[Fit]:
    def by_type(for_float: Any, for_double: Any) -> Any:
        return for_double if double else for_float

    root2 = mp.sqrt(2)
    s_limit = (root2 - 1) / (root2 + 1)
    erf_radius, erfc_limit = by_type(1.5, 2.5), by_type(10.1, 27.3)
    common = [
        power_fit("exp", mp.e, by_type(6, 11)),
        power_fit("exp2", mp.mpf(2), by_type(6, 11)),
        power_fit("exp10", mp.mpf(10), by_type(6, 11)),
        Fit("expm1", "expm1(r) = r + r^2 P(r)", lambda r: (mp.expm1(r) - r) / r**2,
            lambda r: (abs(r) + 0.01) * r / mp.expm1(r), -0.347, 0.347, by_type(5, 10)),
        odd_fit("atanh", mp.atanh, s_limit, by_type(4, 7)),
        odd_fit("sinh", mp.sinh, mp.mpf(1), by_type(3, 7)),
        replace(odd_fit("sinHalfTurn", mp.sin, 1.003 * mp.pi / 2, by_type(4, 8), "sin"),
                anchor=(mp.pi / 2) ** 2),
        odd_fit("sin", mp.sin, 1.006 * mp.pi / 4, by_type(3, 6)),
        Fit("cos", "cos(r) = 1 + r^2 P(r^2)", lambda z: (mp.cos(mp.sqrt(z)) - 1) / z,
            lambda z: z / mp.cos(mp.sqrt(z)), 0, (1.006 * mp.pi / 4) ** 2, by_type(4, 7)),
        odd_fit("asin", mp.asin, mp.mpf(0.5), by_type(5, 12)),
        odd_fit("atan", mp.atan, mp.mpf(1), by_type(8, 19)),
        Fit("erf", "erf(r) = r + r P(r^2)", lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1,
            lambda z: 1, 0, mp.mpf(1), by_type(7, 12)),
        Fit("erfTail", f"erf({1 + erf_radius} + r) = 1 - 2^P(r)",
            lambda r: mp.log(mp.erfc(1 + erf_radius + r), 2),
            lambda r: mp.erfc(1 + erf_radius + r) + by_type(1e-5, 1e-12),
            mp.mpf(-erf_radius), mp.mpf(erf_radius), by_type(7, 18)),
        Fit("erfc", "erfc(x) = exp(-x^2) P((x - 3) / (x + 3)) / (x + 3)", scaled_erfc,
            lambda t: 1 / scaled_erfc(t), mp.mpf(-1), (erfc_limit - 3) / (erfc_limit + 3),
            by_type(10, 23)),
        Fit("gamma", "tgamma(2 + r) = 1 + r P(r)", lambda r: (mp.gamma(2 + r) - 1) / r,
            lambda r: (abs(r) + 0.01) / mp.gamma(2 + r), mp.mpf(-0.5), mp.mpf(0.5), by_type(8, 18)),
        Fit("logGamma", "lgamma(2 + r) = r P(r)", lambda r: mp.loggamma(2 + r) / r,
            lambda r: r / mp.loggamma(2 + r), mp.mpf(-0.5), mp.mpf(0.5), by_type(8, 18)),
    ]
    if double:
        return common + [
            Fit("atanhTail", "atanh(r) = r + r^3 / 3 + r^5 P(r^2)",
                lambda z: (mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 1 - z / 3) / z**2,
                lambda z: z**2, 0, s_limit**2, 7)]
    return common + [
        Fit("log", "log(1 + r) = r + r^2 P(r)", lambda r: (mp.log1p(r) - r) / r**2,
            lambda r: (abs(r) + 0.01) * r / mp.log1p(r), 1 / root2 - 1, root2 - 1, 8),
        power_fit("nativeExp2", mp.mpf(2), 5),
        odd_fit("tanh", mp.tanh, mp.mpf(0.625), 4)]


def rounded(value: Real, double: bool) -> float:
    with mp.workprec(53 if double else 24):
        return float(+value)


def literal(value: Real, double: bool) -> str:
    digits, exponent = rounded(value, double).hex().split("p")
    return f"{digits}p{exponent}" if double else f"{digits[:-7]}p{exponent}f"


def table(fit: Fit, double: bool) -> str:
    coefficients, error = remez(fit)
    if fit.anchor:
        lower = [rounded(c, double) for c in coefficients[:-1]]
        missing = fit.target(fit.anchor) - mp.polyval(lower[::-1], fit.anchor)
        coefficients = [*lower, missing / fit.anchor ** len(lower)]
    return (f"/// {fit.meaning}, within 2^{float(mp.log(error, 2)):.1f}.\n"
            f"static constant T {fit.name}Polynomial[] = "
            f"{{{', '.join(literal(c, double) for c in coefficients)}}};\n")


def main() -> None:
    floats, doubles = ("".join(table(fit, double) for fit in fits(double))
                       for double in (False, True))
    path = Path(__file__).with_name("Polynomials.h")
    path.write_text("// Written by fit.py. Coefficients start with the lowest.\n#pragma once\n\n"
                    f"#if BITS(T) == 32\n{floats}#else\n{doubles}#endif\n")
    subprocess.run(["clang-format-22", "-i", path], check=True)


if __name__ == "__main__":
    main()
