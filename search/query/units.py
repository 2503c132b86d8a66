"""The spellings of units. A search for one finds the others of its line."""

UNITS = """
cfs, ft³/s, ft3/s, ft³/sec, ft3/sec, cubic feet per second, cu ft/s
m³/s, m3/s, cms, cubic meters per second, cubic metres per second
fps, ft/s, ft/sec, feet per second
m/s, m/sec, meters per second, metres per second
gpm, gal/min, gallons per minute
mgd, Mgal/d, million gallons per day
in/h, in/hr, inches per hour
mm/h, mm/hr, millimeters per hour
mph, mi/h, miles per hour
km/h, kph, kilometers per hour
psi, lb/in², lb/in2, pounds per square inch
psf, lb/ft², lb/ft2, pounds per square foot
pcf, lb/ft³, lb/ft3, pounds per cubic foot
ksi, kips per square inch
ft², ft2, sq ft, square feet
ft³, ft3, cu ft, cubic feet
yd², yd2, sq yd, square yards
yd³, yd3, cu yd, cubic yards
mi², mi2, sq mi, square miles
m², m2, square meters, square metres
m³, m3, cubic meters, cubic metres
km², km2, square kilometers
acre-feet, acre-ft, ac-ft
mg/L, milligrams per liter
ft, feet
mm, millimeters, millimetres
lb, lbs, pounds
"""
