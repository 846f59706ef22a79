"""The scripted server, and the replies that it makes up."""
