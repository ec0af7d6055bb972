"""Why a page has to be transcribed. Each is the page's gap until it has been."""

NO_TEXT = "a scan or picture with no text layer"
ONLY_A_STAMP = "a scan or picture with only a stamp or caption for text"
UNDER_TYPED_TEXT = "a scan or picture with only a header or footer for text"
GARBLED = "its text layer is garbled"
PENDING = "OCR is pending"
