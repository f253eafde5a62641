"""Model folders, download, conversion and the CTranslate2 engine."""
