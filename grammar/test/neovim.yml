# Tells selene of Neovim's one global.
globals:
  vim:
    any: true
