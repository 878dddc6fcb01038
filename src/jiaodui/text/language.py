"""The language of a finding's reason, which is named and chosen as that of any message is."""

from jiaodui.messages import Language, language_of_locale

__all__ = ["Language", "language_of_locale"]
