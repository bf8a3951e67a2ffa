/*
 * settings.h
 *	  The settings that size an export's resources.
 */
#ifndef EXPORT_SETTINGS_H
#define EXPORT_SETTINGS_H

extern int export_work_mem; /* in kilobytes */
extern int export_threads;

extern void export_define_settings(void);

#endif /* EXPORT_SETTINGS_H */
