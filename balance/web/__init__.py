"""The page with dials: a client of the API, as the command line is.

One thread does all that touches a game (`desk`). The server's thread only hands it what the browser
asks for, and reads what it has posted (`bulletin`).
"""
