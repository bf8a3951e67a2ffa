/*
 * choice.h
 *	  Finds a word that a user typed among those allowed.
 */
#ifndef API_CHOICE_H
#define API_CHOICE_H

/* The name of each choice from 0 on, and NULL past the last. */
typedef const char *(*ChoiceNames)(int choice);

/* Ignores letter case.  Returns -1 for an unknown word. */
extern int choice_find(ChoiceNames names, const char *word, size_t len);

/* For ereport(): a hint with the nearest choice, and a detail that lists all. */
extern int errhint_nearest(ChoiceNames names, const char *word);
extern int errdetail_choices(ChoiceNames names);

#endif /* API_CHOICE_H */
