import sitegist

site = sitegist.summarize("http://127.0.0.1:8000/dentist/")
print(site.name, site.phrase_texts[1:4])

with sitegist.Library("sitegist.db") as library:
    for match in library.search("sail repair"):
        print(match.row.id, match.row.phone)
