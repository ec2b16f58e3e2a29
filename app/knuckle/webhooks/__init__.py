"""Posts the table's throws and corrections to other programs, in a form that Discord takes as it is."""
