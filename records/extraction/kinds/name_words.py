"""The words by which names are told from other words in capitals."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FIRST_NAMES = _set("""
aaron adam ahmed alan albert alex alexander alfred ali alice alicia allen amanda amy ana andrea andrew andy angela ann
anna anne anthony antonio arthur ashley barbara barry ben benjamin bernard beth betty bill bob bonnie brad bradley
brandon brenda brian bruce bryan carl carlos carmen carol caroline carolyn catherine charles cheryl chris christina
christine christopher cindy claire connie craig cynthia dale dan dana daniel danielle dave david deborah debra denise
dennis derek diana diane don donald donna doris dorothy doug douglas ed edward elaine elena elizabeth ellen emily emma
eric erik erin eugene evelyn frances francis frank fred frederick gail gary geoffrey george gerald glenn gloria gordon
greg gregory hannah hans harold harry heather helen henry howard ian irene jack jacob jacqueline james jamie jan jane
janet janice jason jay jean jeff jeffrey jennifer jeremy jerry jesse jessica jill jim joan joanne joe joel john jon
jonathan jorge jose joseph joshua joyce juan judith judy julia julie justin karen karl kate katherine kathleen kathryn
kathy keith kelly ken kenneth kevin kim kimberly kurt kyle larry laura lauren lawrence leonard leslie linda lisa lori
louis luis lynn manuel marc margaret maria marie marilyn mario mark martha martin mary matt matthew megan melissa
michael michelle miguel mike mohammed monica nancy natalie nathan neil nicholas nick nicole norman olivia oscar pamela
pat patricia patrick paul paula pedro peter phil philip phillip pierre priya rachel raj ralph randy ray raymond rebecca
richard rick rita rob robert roberto robin roger ron ronald rosa roy russell ruth ryan sally sam samuel sandra sara
sarah scott sean sharon sheila shirley simon stanley stephanie stephen steve steven stuart sue susan suzanne ted teresa
terry theodore theresa thomas tim timothy tina todd tom tony tracy tyler valerie victor victoria vincent walter wayne
wei wendy william
""")

# The last word of an organisation's name, or the one before its "of".
ORGANISATION_WORDS = _set("""
academy administration agency airlines alliance army associates association authority bancorp bank board bureau center
centre city club college commission committee company conservancy consultants contractors cooperative corporation corps
council county department district division engineers enterprises federation foundation fund group holdings hospital
industries institute laboratories laboratory league ministry office organisation organization partners partnership
railroad railway school service services society solutions systems technologies town township tribe trust union
university utilities
""")

# They begin sentences, or stand beside names, and are no part of a person's.
NO_NAMES = _set("""
about abstract after agenda agreement all also although an and announcement any april article as assistant associate at
attention attn august avenue before between both building but by cc chair chairman chapter chief colloquium contact date
dates dear december deputy director dr during each email engineer executive exhibit fax february figure for friday from
hall he her his host however if in is it its january july june lecture location manager march meeting monday my name no
note november october of officer on or our page phone place please present president project re regards road room
saturday secretary section seminar senior september she signature signed sincerely since speaker street subject suite
sunday table talk thank thanks that the their there these they this thursday time title to today topic tuesday under
vice visiting was we wednesday what when where whereas which while who will with witness you your
appendix class code condition form formula grade item items part phase schedule type version
""")
