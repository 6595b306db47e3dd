"""The work behind each command: a job joins the stages, which never import each other."""
