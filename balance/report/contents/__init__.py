"""What goes into each kind of document, chosen by the kinds, axes and roles of measures."""
