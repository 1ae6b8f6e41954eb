import pytest

from clusterproof.verify.questions.proof import Z3_ANSWERS
from clusterproof.verify.recheck.proof import CVC5_ANSWERS


@pytest.fixture
def no_answers():
    """For a test that needs the solvers to be asked."""
    Z3_ANSWERS.forget()
    CVC5_ANSWERS.forget()
