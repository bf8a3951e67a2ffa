-- Remove the directory that 000_setup made, whatever the setting names by now.
COPY regress_setup.scratch TO PROGRAM 'read -r directory && rm -rf -- "$directory"';
SELECT pg_stat_file(directory, missing_ok => true) IS NULL AS removed FROM regress_setup.scratch;
ALTER DATABASE :"DBNAME" RESET hfile_export.directory;
