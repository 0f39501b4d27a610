"""What outlasts a race: identities, careers, quick match, ghosts, dailies and the operator."""
