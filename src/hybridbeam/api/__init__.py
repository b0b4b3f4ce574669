"""What every interface calls: the shell, Python and the web page."""
