_target_: book_player.BookPlayer
book: book.txt
