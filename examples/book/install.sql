SET NAMES cp1251;
CREATE TABLE notes (body TEXT) CHARSET=cp1251;
INSERT INTO notes VALUES ('Спасибо за выставку старых книг и писем!');
