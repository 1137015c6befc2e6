PRAGMA application_id = 1463963203;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE notes (
            split TEXT NOT NULL,
            example TEXT NOT NULL,
            note TEXT NOT NULL,
            author TEXT NOT NULL,
            time TEXT NOT NULL,
            fingerprint TEXT NOT NULL,
            PRIMARY KEY (split, example)
        );
INSERT INTO "notes" VALUES('','a','hum','user','2026-12-25T10:00:22+00:00','a8058be45eecc4a6d964');
CREATE TABLE taggings (
            split TEXT NOT NULL,
            example TEXT NOT NULL,
            tag TEXT NOT NULL,
            author TEXT NOT NULL,
            time TEXT NOT NULL,
            fingerprint TEXT NOT NULL,
            PRIMARY KEY (split, example, tag, author)
        );
INSERT INTO "taggings" VALUES('','a','noise','user','2026-12-25T10:00:22+00:00','a8058be45eecc4a6d964');
INSERT INTO "taggings" VALUES('','#37a74f22073f3244cf76.1','vague','user','2026-12-25T10:00:24+00:00','1cf0afe983cf1f00e5d0');
CREATE TABLE tags (
            position INTEGER PRIMARY KEY,
            name TEXT NOT NULL UNIQUE
        );
INSERT INTO "tags" VALUES(1,'noise');
INSERT INTO "tags" VALUES(2,'vague');
COMMIT;
