#include "host/io/csv.hpp"

#include "tests/support/host.hpp"

namespace tagalong {
namespace {

class CsvFile : public testing::Test {
 protected:
  std::string read(std::string_view contents) {
    write_file(folder / "a.csv", contents);
    const Csv table(folder / "a.csv", {"file", "box_x"});
    std::string seen;
    for (const Csv::Row& row : table.rows()) {
      seen += fmt::format("{}={} ", row.text("file"), row.number("box_x"));
    }
    return seen;
  }

  test::Scratch folder;
};

TEST_F(CsvFile, ReadsTheSameHoweverItWasSaved) {
  for (const char* saved : {
           "file,box_x\né.png,1.5\nb.png,-2\n",
           "\xEF\xBB\xBF\"file\",\"box_x\"\r\n\"é.png\",\"1.5\"\r\nb.png,-2",
           "My labels;\n\nFILE;Box X;\né.png;1,5;\n;;\nb.png;-2;\n\n",
           "box_x\tnote\tfile\r+1.5\t\"two\nlines\"\té.png\r-2e0\t\t b.png \r",
       }) {
    EXPECT_EQ(read(saved), "é.png=1.5 b.png=-2 ") << saved;
  }
}

TEST_F(CsvFile, NamesThePlaceAndCauseOfAFault) {
  EXPECT_ERROR(read("file,x\na,1\n"), "a.csv: no column box_x");
  EXPECT_ERROR(read("file,box_x\n\na,one\n"), "a.csv:3: box_x is \"one\"");
  EXPECT_ERROR(read("file,box_x\na,nan\n"), "a.csv:2: box_x is \"nan\"");
  EXPECT_ERROR(read("file,box_x\na\n"), "a.csv:2: box_x is empty");
  EXPECT_ERROR(read("file,box_x\na,1,5\n"), "a.csv:2: 3 cells under a header of 2");
  EXPECT_ERROR(read("file,box_x\n\"a,1\n"), "a.csv:2: a quoted cell");
  EXPECT_ERROR(read("file,box_x,FILE\n"), "two columns are named file");
  EXPECT_ERROR(read(std::string("f\0i\0", 4)), "not UTF-8");
}

TEST_F(CsvFile, WrittenNamesReadBackAndNeverStartAFormula) {
  EXPECT_EQ(read("file,box_x\n" + csv_path("a,\"b\".png") + ",1\n"), "a,\"b\".png=1 ");
  EXPECT_EQ(csv_path("=1+1.png"), "./=1+1.png");
  EXPECT_EQ(csv_text("@SUM(A1)"), "'@SUM(A1)");
}

}  // namespace
}  // namespace tagalong
