"""For the servers that tests start: the real settings, but a password takes no time to check."""

from django.conf.global_settings import PASSWORD_HASHERS as USUAL_HASHERS

from provod.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher", *USUAL_HASHERS]
