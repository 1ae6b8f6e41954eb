"""The forms in which a function can take its input. To add one, give its class a line here."""

from clusterproof.verify.axioms.forms.coordinates import Coordinates
from clusterproof.verify.axioms.forms.form import InputForm
from clusterproof.verify.axioms.forms.matrices import Distances, Similarities

FORMS: dict[str, InputForm] = {
    "distances": Distances(),
    "similarities": Similarities(),
    "coordinates": Coordinates(),
}
