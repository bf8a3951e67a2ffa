/*
 * pin.h
 *	  Runs a conversion to or from text under PostgreSQL's default settings and UTC.
 */
#ifndef VALUES_PIN_H
#define VALUES_PIN_H

/* The settings that cost too much to pin for types that do not depend on them. */
#define PIN_MONETARY 0x01
#define PIN_SEARCH_PATH 0x02

/* Which of those the input and output functions of a type depend on. */
extern int pins_for_type(Oid type);

typedef Datum PinnedCall(void *state, Datum value);

/*
 * Returns call(state, value).  The session has its own settings back afterwards,
 * or after an error once it has rolled back.  Safe in parallel mode.
 */
extern Datum call_pinned(int pins, PinnedCall *call, void *state, Datum value);

#endif /* VALUES_PIN_H */
