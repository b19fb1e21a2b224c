"""Charts that know their own height, and draw into a part of a page. They compute no finding."""
