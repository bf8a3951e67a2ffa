/*
 * settings.h
 *	  The settings that say where exports go, who may read them and how large they may be.
 */
#ifndef STORE_SETTINGS_H
#define STORE_SETTINGS_H

extern char *store_directory;
extern int store_file_mode;
extern int store_max_files;
extern int store_max_size; /* in megabytes, or -1 */

extern void store_define_settings(void);

#endif /* STORE_SETTINGS_H */
