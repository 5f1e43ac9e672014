"""The words that a typed list may have beside names, teams and statuses. Any other makes a line unclear."""

import re

from scrapers.injuries.entries import STATUS

# They say why a player is listed, and so a name with only these beside it is out.
REASONS = frozenset(
    """
    abdomen abdominal achilles acl adductor ankle arm bicep biceps bone calf cartilage chest chin collarbone core disc
    ear elbow eye face facial fascia femur fibula finger foot forearm glute groin hamstring hand head heel hip index
    jaw joint knee kneecap labrum lcl leg ligament lumbar mcl meniscus midfoot mouth muscle nasal neck nerve nose
    oblique patella patellar pcl pectoral pelvic pelvis pinky plantar quad quadriceps rib ribs shin shoulder soleus
    spine tailbone tendon thigh thumb tibia toe tooth tricep triceps ucl wrist left right lower upper low high big
    great middle ring bilateral medial lateral mild severe broken bruise bruised concussion contusion cramp cramps
    discomfort dislocated dislocation effusion fracture fractured hernia hyperextension impingement inflammation
    injured injuries injury irritation laceration pain procedure reaction reconditioning reconstruction recovery rehab
    repair rupture ruptured sore soreness spasm spasms sprain sprained stiffness strain strained stress subluxation
    surgery swelling tear tightness torn ill illness flu sick migraine covid protocol protocols health safety
    conditioning load maintenance management rest personal family reasons bereavement pregnancy maternity suspension
    trade pending assignment g league two way report list and pg sg sf pf c f
    """.split()  # noqa: SIM905
)
MEDICAL = re.compile(r"\w+(?:itis|osis|opathy|ectomy|oscopy)")
# They only make a sentence of a status. Without one, they leave it unsaid whether he plays.
FILLERS = frozenset(
    """
    a again against an are as at back be been due for game has her his indefinitely is listed now officially remains
    ruled season still the to today tonight v vs was will with
    monday tuesday wednesday thursday friday saturday sunday
    """.split()  # noqa: SIM905
)
DURATION = re.compile(r"\b\d{1,2}(?:-\d{1,2})?\+? (?:day|game|week|month)s?\b", re.IGNORECASE)


def unknown_words(text: str, has_status: bool) -> list[str]:
    """The words of `text` that are no status and no reason. With a status, those that join them up are known too."""
    text = STATUS.sub(" ", text.replace("’", "'"))
    words = re.findall(r"[^\W_]+|[?%]", (DURATION.sub(" ", text) if has_status else text).casefold())
    # "Back" alone is as likely a return as an injury.
    is_injury = "back" in words and ("(back" in text.casefold() or not REASONS.isdisjoint(words))
    joining = FILLERS if has_status else {"back"} if is_injury else set()
    return [word for word in words if not (word in REASONS or word in joining or MEDICAL.fullmatch(word))]


def checked(status: str, unknown: list[str]) -> str:
    """The status that stands beside unknown words. One that takes a player's minutes away doesn't."""
    return "" if unknown and status in ("Out", "Doubtful") else status
