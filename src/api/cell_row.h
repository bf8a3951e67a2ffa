/*
 * cell_row.h
 *	  A stored cell as a value of the SQL type hfile_cell.
 */
#ifndef API_CELL_ROW_H
#define API_CELL_ROW_H

#include "format/cell.h"

typedef struct CellRow CellRow;

/* In the current memory context.  type is the OID of hfile_cell. */
extern CellRow *cell_row_create(Oid type);

/* The result is valid until the next call. */
extern Datum cell_row_datum(CellRow *row, const HFileEntry *entry);

/* A family's name as text: converted from UTF-8, or escaped if it is not that. */
extern Datum family_datum(HFileBytes family);

#endif /* API_CELL_ROW_H */
