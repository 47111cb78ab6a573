"""Where chardet 5 and 6 keep the detector, and where html5lib looks for it."""

from bukva.chardet.detector import UniversalDetector

__all__ = ["UniversalDetector"]
